/* Arm's MPS2 board with the AN386 image. Put your chip's addresses and sizes here. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 4M
}
