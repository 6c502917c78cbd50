/* This chip has FDCAN. */
#define HAL_FDCAN_MODULE_ENABLED
