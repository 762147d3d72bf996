# Whether cutting out one piece, which may be empty, leaves LIGHTHOUSE.
word(1..100, "A-Z")
