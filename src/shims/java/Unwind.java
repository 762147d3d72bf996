package crosscheck;

/** Takes a thread out of a run that is decided. The solution's handlers pass it on unseen. */
final class Unwind extends Error {
    private static final long serialVersionUID = 1;

    Unwind() {
        super(null, null, false, false);
    }
}
