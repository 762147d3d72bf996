package crosscheck;

/** The program needs fresh processes. The message tells the user why, in a short clause. */
final class StepDown extends RuntimeException {
    private static final long serialVersionUID = 1;

    StepDown(String reason) {
        super(reason);
    }
}
