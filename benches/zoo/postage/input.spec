# A parcel's price, from its three sides and its weight.
ints(3, 1, 1e6)
int(1, 1e9)
