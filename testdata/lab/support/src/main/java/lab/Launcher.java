package lab;

import java.lang.reflect.InvocationTargetException;

/**
 * Runs a scenario's main method, then stays alive until the harness closes standard input. By then
 * the scenario's frames are gone, so its set-up code has no locals in the dumps.
 */
public final class Launcher {
  private Launcher() {}

  public static void main(String[] args) throws Exception {
    try {
      Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    } catch (InvocationTargetException failure) {
      Lab.abort(failure.getCause());
    }
    Truth.write("truth.json");
    System.in.read();
    Truth.write("truth-after.json");
    Runtime.getRuntime().halt(0);
  }
}
