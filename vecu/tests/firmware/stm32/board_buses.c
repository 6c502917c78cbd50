/* The scenarios for the UART, the SPI and CAN. */
#include "board.h"

/* A character takes 0.1 ms. */
static UART_HandleTypeDef uart = {USART1, {100000, UART_MODE_TX_RX}};
static SPI_HandleTypeDef master = {(SPI_TypeDef*)SPI1_BASE,
                                   {SPI_MODE_MASTER, SPI_DATASIZE_8BIT, SPI_BAUDRATEPRESCALER_256}};
static uint8_t bytes[16];

void USART1_IRQHandler(void) { HAL_UART_IRQHandler(&uart); }
void SPI1_IRQHandler(void) { HAL_SPI_IRQHandler(&master); }

/* The device on the UART answers a question mark. The one on the SPI adds one while PA4 selects it. */
static int is_selected;
void sils_uart_sent(unsigned unit, unsigned character) {
  if (character == '?') sils_uart_receive(unit, "hello", 5);
}
void sils_gpio_changed(char port, unsigned pin, int level) {
  is_selected = port == 'A' && pin == 4 && !level;
}
int32_t sils_spi_exchange(unsigned unit, uint32_t sent) {
  return is_selected ? (int32_t)(sent + unit) : SILS_OPEN;
}

void HAL_UART_TxCpltCallback(UART_HandleTypeDef* handle) {
  ++seen[0];
  if (variant == 2) HAL_UART_Transmit_IT(handle, (const uint8_t*)"ab", 2);
}

void HAL_UART_RxCpltCallback(UART_HandleTypeDef* handle) {
  seen[1] += bytes[0];
  HAL_UART_Receive_IT(handle, bytes, 1);
}

void HAL_UARTEx_RxEventCallback(UART_HandleTypeDef* handle, uint16_t size) {
  seen[1] = size;
  seen[2] = handle->pRxBuffPtr[size - 1];
}

void run_uart_interrupts(void) {
  HAL_UART_Init(&uart);
  enable(USART1_IRQn);
  HAL_UART_Receive_IT(&uart, bytes, 1);
  HAL_UART_Transmit_IT(&uart, (const uint8_t*)"a?", 2);
  seen[2] = HAL_UART_Transmit_IT(&uart, bytes, 1);
}

void run_uart_dma(void) {
  uart.hdmatx = link_dma(&first_dma, &uart, DMA_MEMORY_TO_PERIPH, 0, 0);
  uart.hdmarx = link_dma(&second_dma, &uart, DMA_PERIPH_TO_MEMORY, 0, 0);
  HAL_UART_Init(&uart);
  enable(USART1_IRQn);
  HAL_UARTEx_ReceiveToIdle_DMA(&uart, bytes, sizeof bytes);
  HAL_UART_Transmit_DMA(&uart, (const uint8_t*)"ab?", 3);
  HAL_Delay(5);
  seen[3] = second_dma.Instance->counter;
}

void run_uart_blocking(void) {
  seen[0] = HAL_UART_Transmit(&uart, bytes, 1, 10);
  HAL_UART_Init(&uart);
  HAL_Delay(0);
  const uint32_t start = HAL_GetTick();
  HAL_UART_Transmit(&uart, (const uint8_t*)"a long line of thirty-five letters?", 35, 10);
  seen[1] = HAL_GetTick() - start;
  seen[2] = HAL_UART_Receive(&uart, bytes, 6, 2);
  seen[3] = bytes[4];
#ifdef STAND_IN_F4
  USART1->DR = 'x';
#else
  USART1->TDR = 'x';
#endif
}

void HAL_SPI_TxRxCpltCallback(SPI_HandleTypeDef* handle) {
  seen[2] = bytes[1];
  HAL_SPI_Transmit_IT(handle, (const uint8_t*)"\x80\x05", 2);
}

void HAL_SPI_TxCpltCallback(SPI_HandleTypeDef* handle) { seen[3] += handle->State == HAL_SPI_STATE_READY; }

void run_spi(void) {
  master.hdmatx = link_dma(&first_dma, &master, DMA_MEMORY_TO_PERIPH, 0, 0);
  master.hdmarx = link_dma(&second_dma, &master, DMA_PERIPH_TO_MEMORY, 0, 0);
  HAL_SPI_Init(&master);
  enable(SPI1_IRQn);
  HAL_SPI_TransmitReceive(&master, (const uint8_t*)"\x07", (uint8_t*)&seen[0], 1, 1);
  HAL_GPIO_Init(GPIOA, &(GPIO_InitTypeDef){1 << 4, GPIO_MODE_OUTPUT_PP});
  HAL_SPI_TransmitReceive(&master, (const uint8_t*)"\x07", (uint8_t*)&seen[1], 1, 1);
  HAL_SPI_TransmitReceive_DMA(&master, (const uint8_t*)"\x10\x20", bytes, 2);
}

/* Both controllers accept 0x100 to 0x10F, and one extended identifier. They add the first bytes up in
   seen[1], and send the sum. At the start they try to send four frames at once. The variant 1 reads only
   after 20 ms, and the variant 2 never starts the controller. */
static int receive(void);
static Status send(uint32_t id, uint8_t value);
static void set_can_up(void);

static void answer(void) {
  if (receive()) send(0x200, (uint8_t)seen[1]);
}

void run_can(void) {
  set_can_up();
  enable(CAN_FIRST_IRQn);
  enable(CAN_SECOND_IRQn);
  for (uint8_t value = 1; value <= 4; ++value) seen[2] += send(0x204 - value, value) == HAL_OK;
  HAL_Delay(19);
  for (int frame = 0; frame < 5; ++frame) receive();
}

#ifdef STAND_IN_F4

static CAN_HandleTypeDef controller = {(CAN_TypeDef*)CAN1_BASE, {4, 6 << 16, 1 << 20}};

void CAN_FIRST_IRQHandler(void) { HAL_CAN_IRQHandler(&controller); }
void CAN_SECOND_IRQHandler(void) { HAL_CAN_IRQHandler(&controller); }
static void on_frame(CAN_HandleTypeDef* handle) { (void)handle, answer(); }
void HAL_CAN_TxMailbox2CompleteCallback(CAN_HandleTypeDef* handle) { seen[3] |= handle == &controller; }

static int receive(void) {
  CAN_RxHeaderTypeDef header;
  if (HAL_CAN_GetRxMessage(&controller, 0, &header, bytes) != HAL_OK) return 0;
  ++seen[0];
  seen[1] += bytes[0];
  return header.IDE == CAN_ID_EXT && header.FilterMatchIndex == 2;
}

static Status send(uint32_t id, uint8_t value) {
  return HAL_CAN_AddTxMessage(&controller, &(CAN_TxHeaderTypeDef){id, .DLC = 1}, &value, &(uint32_t){0});
}

static void set_can_up(void) {
  HAL_CAN_Init(&controller);
  HAL_CAN_RegisterCallback(&controller, HAL_CAN_RX_FIFO0_MSG_PENDING_CB_ID, on_frame);
  HAL_CAN_ConfigFilter(&controller, &(CAN_FilterTypeDef){0x7FF << 5, 0x100 << 5, 0xFFFF, 0x7F0 << 5 | 8,
                                                         .FilterActivation = 1});
  HAL_CAN_ConfigFilter(&controller, &(CAN_FilterTypeDef){0x1234567 >> 13, 0x1234567 << 3 | 4, 0, 0, 0, 1, 1,
                                                         CAN_FILTERSCALE_32BIT, 1});
  HAL_CAN_ActivateNotification(&controller, 3);
  if (variant != 2) HAL_CAN_Start(&controller);
}

#else

static FDCAN_HandleTypeDef controller = {(FDCAN_GlobalTypeDef*)FDCAN1_BASE, {1, 5, 2, 1, 1}};

void CAN_FIRST_IRQHandler(void) { HAL_FDCAN_IRQHandler(&controller); }
void HAL_FDCAN_RxFifo0Callback(FDCAN_HandleTypeDef* handle, uint32_t flags) {
  (void)handle, (void)flags, answer();
}
void HAL_FDCAN_TxBufferCompleteCallback(FDCAN_HandleTypeDef* handle, uint32_t mailboxes) {
  seen[3] |= handle == &controller && mailboxes == 4;
}

static int receive(void) {
  FDCAN_RxHeaderTypeDef header;
  if (HAL_FDCAN_GetRxMessage(&controller, FDCAN_RX_FIFO0, &header, bytes) != HAL_OK) return 0;
  ++seen[0];
  seen[1] += bytes[0];
  return header.IdType == FDCAN_EXTENDED_ID && header.DataLength == FDCAN_DLC_BYTES_1;
}

static Status send(uint32_t id, uint8_t value) {
  return HAL_FDCAN_AddMessageToTxFifoQ(&controller,
                                       &(FDCAN_TxHeaderTypeDef){id, .DataLength = FDCAN_DLC_BYTES_1}, &value);
}

static void set_can_up(void) {
  HAL_FDCAN_Init(&controller);
  HAL_FDCAN_ConfigFilter(&controller, &(FDCAN_FilterTypeDef){FDCAN_STANDARD_ID, 0, 2, 1, 0x100, 0x7F0});
  HAL_FDCAN_ConfigFilter(&controller, &(FDCAN_FilterTypeDef){FDCAN_EXTENDED_ID, 0, 1, 1, 5, 0x1234567});
  HAL_FDCAN_ConfigGlobalFilter(&controller, 2, 2, 0, 0);
  HAL_FDCAN_ActivateNotification(&controller, FDCAN_IT_RX_FIFO0_NEW_MESSAGE | FDCAN_IT_TX_COMPLETE, 4);
  if (variant != 2) HAL_FDCAN_Start(&controller);
}

#endif
