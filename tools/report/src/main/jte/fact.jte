@param String name
@param java.util.Collection<?> values
@if(!values.isEmpty())
  <div><dt>${name}</dt><dd>${String.join(", ", values.stream().map(Object::toString).toList())}</dd></div>
@endif
