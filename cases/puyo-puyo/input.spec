# . is an empty cell, and the board is settled.
grid(12, 6, ".RGBPY", fall = ".")
