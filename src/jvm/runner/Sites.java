package javalspmcp;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells which tests run the instructions that mutants will change. The daemon names each such site by its number, the
 * place of its instruction, the number of instructions in its method, and the method. In a trace, a site has the name
 * "#site" and its number.
 */
public final class Sites {

    /** By class name, ".", method name and descriptor: the three numbers of each site. */
    private static volatile Map<String, List<int[]>> byMethod = Collections.emptyMap();
    private static boolean[] wasHit = new boolean[0];
    private static int[] probeIds = new int[0];
    private static Thread testThread;
    private static boolean isParallel;

    private Sites() {}

    static void begin(List<String> sites) {
        Map<String, List<int[]>> found = new HashMap<>();
        int count = sites.stream().mapToInt(site -> Integer.parseInt(site.split(" ")[0]) + 1).max().orElse(0);
        wasHit = new boolean[count];
        probeIds = new int[count];
        for (String site : sites) {
            String[] parts = site.split(" ", 4);
            int number = Integer.parseInt(parts[0]);
            probeIds[number] = Probe.idOf("#site " + number);
            int[] numbers = { number, Integer.parseInt(parts[1]), Integer.parseInt(parts[2]) };
            found.computeIfAbsent(parts[3], method -> new ArrayList<>()).add(numbers);
        }
        byMethod = found;
    }

    /** By internal name. */
    static boolean areInClass(String name) {
        return byMethod.keySet().stream().anyMatch(method -> method.startsWith(name + "."));
    }

    public static List<int[]> in(String method) {
        return byMethod.getOrDefault(method, Collections.emptyList());
    }

    public static void hit(int number) {
        wasHit[number] = true;
        Probe.hit(probeIds[number]);
    }

    /** Sends the sites that ran since the last call. The test is null for those that ran outside any test. */
    static synchronized void report(Json test) {
        isParallel |= testThread != null && testThread != Thread.currentThread();
        testThread = Thread.currentThread();
        List<Integer> numbers = new ArrayList<>();
        for (int number = 0; number < wasHit.length; number++) {
            if (wasHit[number]) {
                wasHit[number] = false;
                numbers.add(number);
            }
        }
        if (!numbers.isEmpty()) {
            // Among tests that run side by side, nothing tells which of them it was.
            Events.send("reached", new Json().with("sites", numbers).with("test", isParallel ? null : test));
        }
    }
}
