@param java.util.List<String> texts
@for(String text : texts)<p class="notice">${text}</p>@endfor
