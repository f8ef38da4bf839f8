// Loads PTX: lays out its .global and .const variables, and lists its kernels.
#include "core.h"
#include <ctype.h>

// No two variables touch, so that a reader who takes them for one section goes wrong.
enum { VARIABLE_ALIGNMENT = 256 };

struct variable {
  uint64_t offset, element_size, element_count;
  const char *initializer;
};

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

static const char *skip_blanks(const char *at) {
  while (isspace((unsigned char)*at))
    at++;
  return at;
}

static bool accept(const char **at, const char *word) {
  const char *start = skip_blanks(*at);
  size_t length = strlen(word);
  if (strncmp(start, word, length) ||
      (is_name_character(word[length - 1]) && is_name_character(start[length])))
    return false;
  *at = start + length;
  return true;
}

static char *take_name(const char **at) {
  const char *start = *at = skip_blanks(*at);
  while (is_name_character(**at))
    ++*at;
  return strndup(start, *at - start);
}

static uint64_t take_number(const char **at) {
  const char *start = skip_blanks(*at);
  bool float_bits = start[0] == '0' && start[1] && strchr("fFdD", start[1]);
  return strtoull(float_bits ? start + 2 : start, (char **)at, float_bits ? 16 : 0);
}

static void blank_out_comments(char *text) {
  for (char *c = text; (c = strstr(c, "//"));)
    while (*c && *c != '\n')
      *c++ = ' ';
}

static void declare_variable(struct program *program, const char *at, struct list *variables) {
  struct variable variable = {.element_count = 1};
  while (accept(&at, ".")) {
    char *word = take_name(&at);
    if (!strcmp(word, "align"))
      take_number(&at);
    else if (*word && isdigit((unsigned char)word[1]))
      variable.element_size = atoi(word + 1) / 8;
    else
      accept(&at, "(.managed)");
    free(word);
  }
  char *name = take_name(&at);
  while (accept(&at, "[")) {
    variable.element_count *= take_number(&at);
    accept(&at, "]");
  }
  variable.initializer = accept(&at, "=") ? at : NULL;
  variable.offset = program->size;
  uint64_t size = variable.element_size * variable.element_count;
  program->size += (size / VARIABLE_ALIGNMENT + 2) * VARIABLE_ALIGNMENT;
  mock_add_symbol(
      program,
      (struct symbol){.name = name, .address = variable.offset, .size = size, .is_exported = true});
  mock_list_add(variables, memcpy(mock_zeroed(sizeof variable), &variable, sizeof variable));
}

static void declare(struct program *program, const char *line, struct list *variables) {
  if (*skip_blanks(line) != '.')
    return;
  (void)(accept(&line, ".visible") || accept(&line, ".weak") || accept(&line, ".common"));
  if (accept(&line, ".global") || accept(&line, ".const"))
    declare_variable(program, line, variables);
  else if (accept(&line, ".entry"))
    mock_add_symbol(
        program, (struct symbol){.name = take_name(&line), .is_kernel = true, .is_exported = true});
}

// A number, NAME, generic(NAME), either with +OFFSET, or MASK(one of these) for one of its bytes.
static uint64_t take_value(const struct program *program, const char **at) {
  *at = skip_blanks(*at);
  if (isdigit((unsigned char)**at) || **at == '-') {
    uint64_t number = take_number(at);
    if (!number || !accept(at, "("))
      return number;
    uint64_t masked = (take_value(program, at) & number) >> __builtin_ctzll(number);
    accept(at, ")");
    return masked;
  }
  bool generic = accept(at, "generic(");
  char *name = take_name(at);
  const struct symbol *symbol = mock_program_symbol(program, name);
  free(name);
  if (generic)
    accept(at, ")");
  return (symbol ? symbol->address : 0) + (accept(at, "+") ? take_number(at) : 0);
}

static void initialize(const struct program *program, const struct variable *variable) {
  const char *at = variable->initializer;
  if (!at || variable->element_size > sizeof(uint64_t))
    return;
  accept(&at, "{");
  for (uint64_t i = 0; i < variable->element_count && (!i || accept(&at, ",")); i++) {
    uint64_t value = take_value(program, &at);
    mock_gpu_write(program->base + variable->offset + i * variable->element_size, &value,
                   variable->element_size);
  }
}

int mock_load_ptx(struct program *program, const char *bytes, size_t size) {
  char *text = strndup(bytes, size);
  blank_out_comments(text);
  struct list variables = {0};
  for (const char *line = text; line; line = strchr(line, '\n'))
    declare(program, line = skip_blanks(line), &variables);
  program->base = mock_allocate(program->device, MEMORY_CODE, program, ++program->size);
  for (size_t i = 0; i < program->symbol_count; i++)
    if (!program->symbols[i].is_kernel)
      program->symbols[i].address += program->base;
  mock_sort_symbols(program);
  FOR_EACH(struct variable, variable, variables) {
    if (program->base)
      initialize(program, variable);
    free(variable);
  }
  free(variables.items);
  free(text);
  return program->base ? OK : OUT_OF_MEMORY;
}
