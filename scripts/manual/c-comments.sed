# Turns koine.h's comments into Doxygen's: the introduction, then those before and after a declaration.
s|^/\* (Koine's C API)|/** @file\n * \1|
/NOLINT/d
/^\/\* [A-Z][a-z ,]*[a-z] \*\/$/d
s|^( *)/\* |\1/** |
s|([;,0-9]) +/\* |\1 /**< |
