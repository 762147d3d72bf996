# How many blocks n items fill, and how many items the last one has.
int(1, 1e12)
