package javalspmcp;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.tools.ExecFileLoader;

/** Prints what JaCoCo's data, in the files of the arguments, says of each class file named on a line of its input. */
public final class Lines {

    private Lines() {}

    public static void main(String[] args) throws Exception {
        ExecFileLoader data = new ExecFileLoader();
        for (String file : args) {
            data.load(new File(file));
        }
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String file = input.readLine(); file != null; file = input.readLine()) {
            List<IClassCoverage> found = new ArrayList<>();
            new Analyzer(data.getExecutionDataStore(), found::add).analyzeAll(new File(file));
            Json lines = new Json()
                .with("missed", linesOf(found, ICounter.NOT_COVERED))
                .with("partly", linesOf(found, ICounter.PARTLY_COVERED))
                .with("covered", linesOf(found, ICounter.FULLY_COVERED));
            System.out.println(Json.of(lines));
        }
    }

    private static List<Integer> linesOf(List<IClassCoverage> classes, int status) {
        List<Integer> lines = new ArrayList<>();
        for (IClassCoverage each : classes) {
            for (int line = each.getFirstLine(); line <= each.getLastLine(); line++) {
                if (each.getLine(line).getStatus() == status) {
                    lines.add(line);
                }
            }
        }
        return lines;
    }
}
