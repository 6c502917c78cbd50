/* A test changes these with -D. */
#ifndef configUSE_IDLE_HOOK
#define configUSE_IDLE_HOOK 0
#endif
#ifndef configTICK_RATE_HZ
#define configTICK_RATE_HZ 1000
#endif
#define configSUPPORT_DYNAMIC_ALLOCATION 1
#define configTOTAL_HEAP_SIZE 4096
#define configMAX_TASK_NAME_LEN 8
#define configMAX_SYSCALL_INTERRUPT_PRIORITY 0x50
