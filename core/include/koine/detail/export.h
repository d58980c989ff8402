#ifndef KOINE_DETAIL_EXPORT_H
#define KOINE_DETAIL_EXPORT_H

/* Marks what the library exports. That is never data, so programs on Windows need no dllimport. */
#if defined(_WIN32) && defined(KOINE_BUILDING_LIBRARY)
#define KOINE_API __declspec(dllexport)
#elif !defined(_WIN32) && defined(__GNUC__)
#define KOINE_API __attribute__((visibility("default")))
#else
#define KOINE_API
#endif

#endif
