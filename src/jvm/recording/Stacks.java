package javalspmcp;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;

/** Sums the events of a flight recording by their stacks. The arguments are its file and the names of the events. */
public final class Stacks {

    private static final int STALL_SECONDS = 15;

    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<Json> frames = new ArrayList<>();
    private final Map<Stack, double[]> sums = new LinkedHashMap<>();
    private final Set<Long> allocating = new HashSet<>();
    private final Periods periods = new Periods();
    private volatile long eventsRead;

    private record Stack(String event, String about, boolean isCut, List<Integer> frames) {}

    private Stacks() {}

    /** The JDK's reader may loop or wait for ever on a damaged file, so it runs on a thread that is given up on. */
    public static void main(String[] args) throws InterruptedException {
        Stacks stacks = new Stacks();
        FutureTask<Json> reading = new FutureTask<>(() -> stacks.read(Path.of(args[0]), List.of(args)));
        Thread.ofPlatform().daemon().start(reading);
        System.out.println(Json.of(stacks.await(reading)));
    }

    private Json await(FutureTask<Json> reading) throws InterruptedException {
        while (true) {
            long before = eventsRead;
            try {
                return reading.get(STALL_SECONDS, TimeUnit.SECONDS);
            } catch (ExecutionException damaged) {
                Throwable cause = damaged.getCause();
                return new Json().with("unreadable", cause instanceof IOException ? cause.getMessage() : cause);
            } catch (TimeoutException late) {
                if (eventsRead == before) {
                    return new Json().with("unreadable", "reading it made no progress for " + STALL_SECONDS + " s");
                }
            }
        }
    }

    private Json read(Path path, List<String> wanted) throws IOException {
        Map<Long, String> types = new HashMap<>();
        long size = Files.size(path);
        Chunks.check(path);
        try (RecordingFile file = new RecordingFile(path)) {
            file.readEventTypes().forEach(type -> types.put(type.getId(), type.getName()));
            while (file.hasMoreEvents()) {
                RecordedEvent event = file.readEvent();
                if (++eventsRead > size) {
                    throw new IOException("its events lead in a circle");
                }
                String name = event.getEventType().getName();
                if (name.equals("jdk.ActiveSetting") && "period".equals(event.getString("name"))) {
                    periods.ask(types.getOrDefault(event.getLong("id"), ""), event.getString("value"));
                } else if (wanted.contains(name) && event.getStackTrace() != null) {
                    add(name, event);
                    periods.note(name, event);
                }
            }
        }
        List<Json> stacks = new ArrayList<>();
        sums.forEach((stack, sum) -> {
            Json json = new Json().with("event", stack.event).with("about", stack.about).with("isCut", stack.isCut);
            stacks.add(json.with("frames", stack.frames).with("count", sum[0]).with("amount", sum[1]));
        });
        return new Json().with("frames", frames).with("stacks", stacks).with("periods", periods.inMilliseconds());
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
