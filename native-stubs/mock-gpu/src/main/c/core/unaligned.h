// Images may lie at any address.
#pragma once
#include <string.h>

#define READ(type, address)                                                                        \
  ({                                                                                               \
    type value_read;                                                                               \
    memcpy(&value_read, (address), sizeof value_read);                                             \
    value_read;                                                                                    \
  })
