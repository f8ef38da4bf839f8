// Prints what a kernel has passed to printf. Nothing in it is trusted.
#include "lanes.h"
#include <stdio.h>

struct arguments {
  const uint64_t *next, *end;
};

static uint64_t take_word(struct arguments *arguments) {
  return arguments->next < arguments->end ? *arguments->next++ : 0;
}

static const char *take_string(struct arguments *arguments) {
  const char *text = (const char *)arguments->next;
  const char *end = memchr(text, 0, (const char *)arguments->end - text);
  arguments->next = end ? arguments->next + (end - text) / sizeof(uint64_t) + 1 : arguments->end;
  return end ? text : "";
}

// `format` follows a percent sign. Returns what follows the conversion.
static const char *convert(FILE *out, const char *format, struct arguments *arguments) {
  size_t flags = strspn(format, "-+ #0123456789.*"), size = strspn(format + flags, "hljztL");
  char kind = format[flags + size], host[64] = "%", *end = host + 1;
  if (!kind || flags > 16) {
    fputc('%', out);
    return format;
  }
  for (const char *c = format; c < format + flags && end < host + 40; c++) {
    int number = *c == '*' ? (int)take_word(arguments) : 0;
    if (*c != '*')
      *end++ = *c;
    else if (number < 0 && end[-1] == '.')
      end--; // A negative precision is none.
    else
      end += sprintf(end, "%d", number);
  }
  bool is_integer = strchr("diouxX", kind), is_short = format[flags] == 'h';
  bool is_long = is_integer && size && !is_short;
  sprintf(end, "%s%c", is_long ? "l" : is_integer && is_short ? (size > 1 ? "hh" : "h") : "", kind);
  if (kind == '%')
    fputc('%', out);
  else if (kind == 's')
    fprintf(out, host, take_string(arguments));
  else if (strchr("aAeEfFgG", kind))
    fprintf(out, host, mock_float_value(take_word(arguments), 64));
  else if (is_long || kind == 'p')
    fprintf(out, host, take_word(arguments));
  else if (is_integer || kind == 'c')
    fprintf(out, host, (int)take_word(arguments));
  else
    take_word(arguments);
  return format + flags + size + 1;
}

int mock_print_packed(bool to_stderr, const uint64_t *words, size_t count) {
  struct arguments arguments = {words, words + count};
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    mock_abort("out of host memory");
  for (const char *format = take_string(&arguments); *format;)
    if (*format == '%')
      format = convert(out, format + 1, &arguments);
    else
      fputc(*format++, out);
  fclose(out);
  FILE *stream = to_stderr ? stderr : stdout;
  fwrite(text, 1, length, stream);
  fflush(stream);
  free(text);
  return (int)length;
}
