package lab.pools;

import lab.Lab;
import lab.Ledger;

/** One library's pool, or one route or key of it, as {@link Stories} uses it. */
public abstract class Lender {
  public static final int CAPACITY = 3;

  /** The acquire timeout, or -1 for none. */
  public static final int MAX_WAIT = Lab.number("max.wait", -1);

  final Ledger ledger;

  protected Lender(String kind, String endpoint) {
    this(kind, endpoint, 0);
  }

  /** The library keeps {@code reserved} more loans for itself, which no thread holds. */
  protected Lender(String kind, String endpoint, int reserved) {
    ledger = new Ledger(kind, endpoint, CAPACITY + reserved, MAX_WAIT);
    for (int i = 0; i < reserved; i++) {
      ledger.received();
      ledger.handedToQueuedTask();
    }
  }

  /** Runs the work while holding a loan. Returns what the borrower was given, closed by now. */
  protected abstract Object with(Lab.Work work) throws Exception;

  /** Borrows, and drops the loan. */
  protected abstract void lose() throws Exception;

  /** Borrows, runs the work, then asks the server for an answer that will not come. */
  protected void stall(Lab.Work work) throws Exception {
    throw new UnsupportedOperationException();
  }

  /** Borrows, runs the work, then gives back in a way that waits for the server in vain. */
  protected void stallInReturn(Lab.Work work) throws Exception {
    throw new UnsupportedOperationException();
  }

  /** Borrows, and runs the work with only the driver's own connection in hand. */
  protected void withInnerOnly(Lab.Work work) throws Exception {
    throw new UnsupportedOperationException();
  }

  /** Makes the pool stop lending, whatever room it has. */
  protected void halt() throws Exception {
    throw new UnsupportedOperationException();
  }

  /** The end of a method's full name: a thread inside it is reading the answer to a login. */
  protected String loggingIn() {
    throw new UnsupportedOperationException();
  }

  /** For libraries that hand out an object and take it back. */
  public abstract static class Of<T> extends Lender {
    protected Of(String kind, String endpoint) {
      super(kind, endpoint);
    }

    protected Of(String kind, String endpoint, int reserved) {
      super(kind, endpoint, reserved);
    }

    protected abstract T borrow() throws Exception;

    protected abstract void giveBack(T loan) throws Exception;

    protected void use(T loan) throws Exception {}

    protected void askInVain(T loan) throws Exception {
      throw new UnsupportedOperationException();
    }

    @Override
    protected Object with(Lab.Work work) throws Exception {
      T loan = borrow();
      try {
        use(loan);
        work.run();
      } finally {
        giveBack(loan);
      }
      return loan;
    }

    @Override
    protected void lose() throws Exception {
      use(borrow());
    }

    @Override
    protected void stall(Lab.Work work) throws Exception {
      T loan = borrow();
      try {
        work.run();
        askInVain(loan);
      } finally {
        giveBack(loan);
      }
    }
  }
}
