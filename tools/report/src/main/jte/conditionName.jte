@param dev.offloadprof.report.internal.source.ConditionName name
@if(!name.before().isEmpty())${name.before()} @endif
@if(!name.code().isEmpty())<q>${name.code()}</q>@endif
@if(!name.after().isEmpty()) ${name.after()}@endif
