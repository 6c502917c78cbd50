/* These calls of the HAL set up things that cannot matter on a PC: supplies, caches, trimming, and the timing
   of single bits. They succeed. This file does not see their prototypes, which differ between the families.
 */

#define SUCCEEDS(name) \
  __attribute__((weak)) int HAL_##name(void) { return 0; }

// clang-format off
SUCCEEDS(PWREx_ControlVoltageScaling) SUCCEEDS(PWREx_ConfigSupply) SUCCEEDS(PWREx_EnableOverDrive)
SUCCEEDS(PWREx_DisableOverDrive) SUCCEEDS(PWREx_DisableUCPDDeadBattery) SUCCEEDS(PWREx_EnableVddUSB)
SUCCEEDS(PWREx_EnableVddIO2) SUCCEEDS(PWREx_EnableUSBVoltageDetector) SUCCEEDS(PWR_EnableBkUpAccess)
SUCCEEDS(PWR_DisableBkUpAccess)
SUCCEEDS(ICACHE_ConfigAssociativityMode) SUCCEEDS(ICACHE_Enable) SUCCEEDS(ICACHE_Disable)
SUCCEEDS(ICACHE_Invalidate) SUCCEEDS(EnableCompensationCell) SUCCEEDS(SYSCFG_AnalogSwitchConfig)
SUCCEEDS(SYSCFG_StrobeDBattpinsConfig) SUCCEEDS(SYSCFG_EnableRemap) SUCCEEDS(DMA_ConfigChannelAttributes)
SUCCEEDS(RCCEx_CRSConfig) SUCCEEDS(RCCEx_EnableMSIPLLMode) SUCCEEDS(RCC_EnableCSS) SUCCEEDS(RCC_DisableCSS)
SUCCEEDS(RCC_MCOConfig)
SUCCEEDS(DBGMCU_EnableDBGSleepMode) SUCCEEDS(DBGMCU_EnableDBGStopMode) SUCCEEDS(DBGMCU_EnableDBGStandbyMode)
SUCCEEDS(ADCEx_Calibration_Start)
SUCCEEDS(UARTEx_SetTxFifoThreshold) SUCCEEDS(UARTEx_SetRxFifoThreshold) SUCCEEDS(UARTEx_DisableFifoMode)
SUCCEEDS(FDCAN_ConfigTxDelayCompensation) SUCCEEDS(FDCAN_EnableTxDelayCompensation)
SUCCEEDS(FDCAN_DisableTxDelayCompensation) SUCCEEDS(FDCAN_EnableISOMode) SUCCEEDS(FDCAN_EnableEdgeFiltering)
SUCCEEDS(FDCAN_DisableEdgeFiltering)
SUCCEEDS(FLASH_OB_Unlock) SUCCEEDS(FLASH_OB_Lock)
    // clang-format on

    __attribute__((weak)) int FLASH_WaitForLastOperation(void) {
  return 0;
}
__attribute__((weak)) void FLASH_FlushCaches(void) {}
