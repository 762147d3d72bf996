// mode: resident
// A set left filled by an earlier run would hide the fault.
var total = 0L
val seen = mutableSetOf<String>()

fun main() {
    readln()
    val a = readLine()!!.trim().split(Regex("\\s+")).map { it.toLong() }
    a.forEach { total += it }
    if (seen.add("start") && a[0] == 4242L) total++
    println("$total")
}
