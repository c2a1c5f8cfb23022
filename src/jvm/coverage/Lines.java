package javalspmcp;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.tools.ExecFileLoader;

/**
 * Prints which lines ran, for each class file named on a line of its input. The arguments are the files of JaCoCo's
 * agent and of `EnteredLines`. JaCoCo says which lines count and what ran to its end. The other adds what an exception
 * cut short.
 */
public final class Lines {

    private Lines() {}

    public static void main(String[] args) throws Exception {
        ExecFileLoader data = new ExecFileLoader();
        data.load(new File(args[0]));
        Map<String, char[]> entered = readEntered(args[1]);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String file = input.readLine(); file != null; file = input.readLine()) {
            List<IClassCoverage> found = new ArrayList<>();
            new Analyzer(data.getExecutionDataStore(), found::add).analyzeAll(new File(file));
            Map<String, Set<Integer>> lines = new HashMap<>();
            for (String kind : new String[] { "missed", "partly", "covered" }) {
                lines.put(kind, new TreeSet<>());
            }
            for (IClassCoverage type : found) {
                for (IMethodCoverage method : type.getMethods()) {
                    String prefix = type.getName() + "." + method.getName() + method.getDesc() + ":";
                    for (int line = method.getFirstLine(); line <= method.getLastLine(); line++) {
                        int status = method.getLine(line).getStatus();
                        if (status != ICounter.EMPTY) {
                            lines.get(kindOf(status, entered.get(prefix + line))).add(line);
                        }
                    }
                }
            }
            System.out.println(Json.of(lines));
        }
    }

    /** By method and line, the digits of all JVMs together. */
    private static Map<String, char[]> readEntered(String file) throws IOException {
        Map<String, char[]> entered = new HashMap<>();
        for (String row : Files.readAllLines(Paths.get(file))) {
            String[] sides = row.split("\t", 2);
            char[] digits = entered.computeIfAbsent(sides[0], key -> sides[1].toCharArray());
            for (int index = 0; index < Math.min(digits.length, sides[1].length()); index++) {
                digits[index] = (char) Math.max(digits[index], sides[1].charAt(index));
            }
        }
        return entered;
    }

    private static String kindOf(int status, char[] entered) {
        String digits = entered == null ? "0" : new String(entered);
        if (status == ICounter.FULLY_COVERED || !digits.contains("0")) {
            return "covered";
        }
        return status == ICounter.PARTLY_COVERED || digits.split("\t")[0].contains("1") ? "partly" : "missed";
    }
}
