package javalspmcp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The source map of a class (JSR 45). Kotlin gives inlined code line numbers past the end of the file, and this map
 * leads from those to the file and line at which that code was written.
 */
final class SourceMap {

    private static final Pattern FILE = Pattern.compile("(?m)^\\+ (\\d+) .*\\n(.*)$");
    private static final Pattern LINES = Pattern.compile("(?m)^(\\d+)#(\\d+)(?:,(\\d+))?:(\\d+)(?:,\\d+)?$");

    /** By the number of a file, a class that was compiled from it. */
    private final Map<Integer, String> classes = new HashMap<>();

    /** Each is a file's number, its first line, the number of lines, and the first line in the class. */
    private final List<int[]> ranges = new ArrayList<>();

    /** `text` is null for a class without a map. */
    SourceMap(String text) {
        String[] strata = text == null ? new String[0] : text.split("(?m)^\\*S ");
        String first = strata.length > 1 ? strata[1] : "";
        for (Matcher file = FILE.matcher(first); file.find(); ) {
            classes.put(Integer.valueOf(file.group(1)), file.group(2).replace('/', '.'));
        }
        for (Matcher range = LINES.matcher(first); range.find(); ) {
            int count = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
            int[] numbers = { Integer.parseInt(range.group(2)), Integer.parseInt(range.group(1)), count, 0 };
            numbers[3] = Integer.parseInt(range.group(4));
            ranges.add(numbers);
        }
    }

    int lineOf(int line) {
        int[] range = rangeOf(line);
        return range == null ? line : range[1] + line - range[3];
    }

    /** A class of the file that holds the line. Null if the map does not say. */
    String classOf(int line) {
        int[] range = rangeOf(line);
        return range == null ? null : classes.get(range[0]);
    }

    boolean isInlined(int line) {
        int[] range = rangeOf(line);
        return range != null && (range[0] != 1 || range[1] != range[3]);
    }

    private int[] rangeOf(int line) {
        return ranges
            .stream()
            .filter(range -> range[3] <= line && line < range[3] + range[2])
            .findFirst()
            .orElse(null);
    }
}
