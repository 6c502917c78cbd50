/* The part of the RCC that differs between the families. The registers hold the whole configuration, so the
   firmware's own SystemCoreClockUpdate comes to the same rates. */
#ifndef SILS_STM32_CLOCK_TREE_H
#define SILS_STM32_CLOCK_TREE_H

#include "stm32_driver.h"

void sils_tree_set_oscillators(const RCC_OscInitTypeDef* oscillators);
void sils_tree_set_pll(const RCC_OscInitTypeDef* oscillators);
int sils_tree_pll_uses_hse(void);
/* Only the dividers that `ClockType` names are set. */
void sils_tree_set_dividers(const RCC_ClkInitTypeDef* clocks);
void sils_tree_get_dividers(RCC_ClkInitTypeDef* clocks);
/* Returns the rate of the output Q of the first or the second PLL. */
double sils_tree_pll_q(unsigned pll);

#endif
