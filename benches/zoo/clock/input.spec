# The date one second after a year, month, day, hour, minute and second. No day is after the 28th.
int(1600, 999999) int(1, 12) int(1, 28) int(0, 23) int(0, 59) int(0, 59)
