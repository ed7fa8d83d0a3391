import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.util.Arrays;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/** Does what the streaming jar's main() does, once for each line of URL-encoded arguments, in one JVM. */
public class Jobs {
  public static void main(String[] unused) throws Exception {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = lines.readLine()) != null; ) {
      String[] args = Arrays.stream(line.split(" "))
          .map(word -> URLDecoder.decode(word, java.nio.charset.StandardCharsets.UTF_8)).toArray(String[]::new);
      int status;
      try {
        status = ToolRunner.run(new StreamJob(), args);
      } catch (Throwable error) {
        error.printStackTrace();
        status = 1;
      }
      System.err.println("\nEND OF JOB " + status);
    }
    System.exit(0);
  }
}
