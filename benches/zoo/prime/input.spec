# Whether a number is prime.
int(2, 1e12)
