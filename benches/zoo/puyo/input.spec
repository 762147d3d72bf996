# Groups of four or more vanish together and the rest falls. The number of rounds.
grid(12, 6, ".RGBPY", fall = ".")
