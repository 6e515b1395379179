import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser.JobInfo;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser.TaskAttemptInfo;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser.TaskInfo;
import org.apache.hadoop.shaded.com.fasterxml.jackson.databind.ObjectMapper;

/**
 * Hadoop's own history parser, as the peer of tests and the benchmark.
 *
 * <p>{@code read FILE} prints what it read, under the names of our report. {@code time FILE}
 * prints the milliseconds of a parse, and of one more for each line end on standard input.
 */
public final class HistoryPeer {
  private HistoryPeer() {}

  public static void main(String[] args) throws IOException {
    Path history = new Path(args[1]);
    if (args[0].equals("time")) {
      time(history);
    } else {
      System.out.println(new ObjectMapper().writeValueAsString(job(parse(history))));
    }
  }

  private static JobInfo parse(Path history) throws IOException {
    FileSystem withoutChecksums = FileSystem.getLocal(new Configuration()).getRaw();
    JobHistoryParser parser = new JobHistoryParser(withoutChecksums, history);
    JobInfo job = parser.parse();
    if (parser.getParseException() != null) {
      throw parser.getParseException();
    }
    if (job.getFinishTime() <= 0) {
      throw new IOException("The parser stopped before the job's last event");
    }
    return job;
  }

  private static void time(Path history) throws IOException {
    do {
      long start = System.nanoTime();
      parse(history);
      System.out.println((System.nanoTime() - start) / 1e6);
    } while (System.in.read() == '\n');
  }

  private static Map<String, Object> job(JobInfo job) {
    Map<String, Object> attempts = new TreeMap<>();
    for (TaskInfo task : job.getAllTasks().values()) {
      task.getAllTaskAttempts().forEach((id, info) -> attempts.put(id.toString(), attempt(info)));
    }
    return Map.of(
        "id", job.getJobId().toString(),
        "user", job.getUsername(),
        "queue", job.getJobQueueName(),
        "status", job.getJobStatus(),
        "submit_ms", job.getSubmitTime(),
        "launch_ms", job.getLaunchTime(),
        "finish_ms", job.getFinishTime(),
        "counters", counters(job),
        "attempts", attempts);
  }

  private static Map<String, Object> attempt(TaskAttemptInfo attempt) {
    return Map.of(
        "status", attempt.getTaskStatus(),
        "host", attempt.getHostname(),
        "container", attempt.getContainerId().toString(),
        "start_ms", attempt.getStartTime(),
        "finish_ms", attempt.getFinishTime());
  }

  private static Map<String, Map<String, Long>> counters(JobInfo job) {
    Map<String, Map<String, Long>> groups = new TreeMap<>();
    if (job.getTotalCounters() != null) {
      for (CounterGroup group : job.getTotalCounters()) {
        for (Counter counter : group) {
          groups.computeIfAbsent(group.getName(), name -> new TreeMap<>())
              .put(counter.getName(), counter.getValue());
        }
      }
    }
    return groups;
  }
}
