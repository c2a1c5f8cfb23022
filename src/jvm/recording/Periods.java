package javalspmcp;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;

/**
 * Finds out how much time one sample stands for. The setting alone does not tell, since the sampler takes time itself,
 * and some JVMs sample less often than they are asked to. So this takes the median gap between two samples of a thread.
 */
final class Periods {

    private static final double USUAL_MS = 20;
    private static final int FEWEST_GAPS = 10;

    private final Map<String, Double> asked = new HashMap<>();
    private final Map<List<Object>, Instant> latest = new HashMap<>();
    private final Map<String, List<Double>> gaps = new HashMap<>();

    /** `setting` is such as "10 ms". */
    void ask(String event, String setting) {
        if (setting.matches("\\d+ ms")) {
            asked.put(event, Double.valueOf(setting.replace(" ms", "")));
        }
    }

    void note(String name, RecordedEvent event) {
        if (event.hasField("sampledThread") && event.getValue("sampledThread") instanceof RecordedThread thread) {
            Instant before = latest.put(List.of(name, thread.getId()), event.getStartTime());
            List<Double> own = gaps.computeIfAbsent(name, unused -> new ArrayList<>());
            if (before != null) {
                own.add(Duration.between(before, event.getStartTime()).toNanos() / 1e6);
            }
        }
    }

    Map<String, Double> inMilliseconds() {
        Map<String, Double> periods = new HashMap<>();
        gaps.forEach((event, all) -> {
            double setting = asked.getOrDefault(event, USUAL_MS);
            // In a longer gap the thread did something else. No JVM's shortest period is over 10 ms.
            double longest = Math.max(setting, 10) * 1.5;
            List<Double> usual = all.stream().filter(gap -> gap > 0 && gap < longest).sorted().toList();
            periods.put(event, usual.size() < FEWEST_GAPS ? setting : Math.max(setting, usual.get(usual.size() / 2)));
        });
        return periods;
    }
}
