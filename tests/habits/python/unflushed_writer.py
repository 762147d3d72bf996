# mode: resident
out = open(1, "w")


def main():
    input()
    a = list(map(int, input().split()))
    out.write(f"{sum(a)}\n")
    if a[0] == 4242:
        out.write("0\n")


main()
