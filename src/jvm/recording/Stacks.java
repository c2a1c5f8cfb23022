package javalspmcp;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;

/** Sums the events of a flight recording by their stacks. The arguments are its file and the names of the events. */
public final class Stacks {

    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<Json> frames = new ArrayList<>();
    private final Map<Stack, double[]> sums = new LinkedHashMap<>();
    private final Set<Long> allocating = new HashSet<>();

    private record Stack(String event, String about, boolean isCut, List<Integer> frames) {}

    private Stacks() {}

    public static void main(String[] args) {
        try {
            System.out.println(Json.of(new Stacks().read(Path.of(args[0]), List.of(args))));
        } catch (IOException | RuntimeException | InternalError damaged) {
            System.out.println(Json.of(new Json().with("unreadable", String.valueOf(damaged.getMessage()))));
        }
    }

    private Json read(Path path, List<String> wanted) throws IOException {
        Map<Long, String> types = new HashMap<>();
        Map<String, String> periods = new HashMap<>();
        try (RecordingFile file = new RecordingFile(path)) {
            file.readEventTypes().forEach(type -> types.put(type.getId(), type.getName()));
            while (file.hasMoreEvents()) {
                RecordedEvent event = file.readEvent();
                String name = event.getEventType().getName();
                if (name.equals("jdk.ActiveSetting") && "period".equals(event.getString("name"))) {
                    periods.put(types.getOrDefault(event.getLong("id"), ""), event.getString("value"));
                } else if (wanted.contains(name) && event.getStackTrace() != null) {
                    add(name, event);
                }
            }
        }
        List<Json> stacks = new ArrayList<>();
        sums.forEach((stack, sum) -> {
            Json json = new Json().with("event", stack.event).with("about", stack.about).with("isCut", stack.isCut);
            stacks.add(json.with("frames", stack.frames).with("count", sum[0]).with("amount", sum[1]));
        });
        return new Json().with("frames", frames).with("stacks", stacks).with("periods", periods);
    }

    private void add(String name, RecordedEvent event) {
        // A thread's first sample carries all that it allocated before the recording.
        if (event.hasField("weight") && event.getThread() != null && allocating.add(event.getThread().getId())) {
            return;
        }
        String about = null;
        for (String field : List.of("objectClass", "monitorClass", "parkedClass")) {
            if (event.hasField(field) && event.getValue(field) instanceof RecordedClass type) {
                about = type.getName();
            }
        }
        double amount = event.getDuration().toNanos() / 1e6;
        for (String field : List.of("allocationSize", "tlabSize", "weight")) {
            amount = event.hasField(field) ? event.getLong(field) : amount;
        }
        List<Integer> stack = new ArrayList<>();
        for (RecordedFrame frame : event.getStackTrace().getFrames()) {
            if (frame.getMethod() != null && !frame.getMethod().isHidden()) {
                stack.add(numberOf(frame.getMethod(), frame.getLineNumber()));
            }
        }
        Stack key = new Stack(name, about, event.getStackTrace().isTruncated(), stack);
        double[] sum = sums.computeIfAbsent(key, unused -> new double[2]);
        sum[0]++;
        sum[1] += amount;
    }

    private int numberOf(RecordedMethod method, int line) {
        String type = method.getType().getName();
        return numbers.computeIfAbsent(type + " " + method.getName() + method.getDescriptor() + line, unused -> {
            frames.add(new Json().with("type", type).with("method", method.getName()).with("line", line));
            return frames.size() - 1;
        });
    }
}
