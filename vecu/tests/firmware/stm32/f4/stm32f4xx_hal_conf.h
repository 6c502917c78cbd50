/* This chip has bxCAN, and its CAN callbacks are registered. */
#define HAL_CAN_MODULE_ENABLED
#define USE_HAL_CAN_REGISTER_CALLBACKS 1
