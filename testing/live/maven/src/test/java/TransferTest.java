import org.junit.Test;

public class TransferTest {
  @Test
  public void transfersBothWays() throws Exception {
    Patient.deadlock();
    Patient.forEver();
  }
}
