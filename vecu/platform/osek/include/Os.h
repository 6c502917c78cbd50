/* OSEK/VDX OS 2.2.3, with the counters and schedule tables of AUTOSAR OS. The page "OSEK and AUTOSAR OS" of
   the manual describes this pack. */
#ifndef SILS_OS_H
#define SILS_OS_H

/* Code for AUTOSAR expects its standard types from this header. */
#if __has_include("Std_Types.h")
#include "Std_Types.h"
#endif

#include "sils_osek_api.h"
/* sils generates this header from the OIL file. */
#include <sils_osek_objects.h>

#endif
