package javalspmcp;

import java.util.HashMap;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import org.eclipse.jdt.core.JavaCore;

/** Sets the formatter's options, by which JDT lays out the code that it writes. jdtls has no request for that. */
final class Style {

    /** The values that the last call replaced. */
    private static final Map<String, String> DISPLACED = new HashMap<>();

    private Style() {}

    /** Each call first undoes the one before. */
    static synchronized List<Json> set(Request request) {
        Hashtable<String, String> options = JavaCore.getOptions();
        options.putAll(DISPLACED);
        DISPLACED.clear();
        for (int index = 0; index < request.all("key").size(); index++) {
            String key = request.all("key").get(index);
            if (options.containsKey(key)) {
                DISPLACED.put(key, options.put(key, request.all("value").get(index)));
            }
        }
        if (!options.equals(JavaCore.getOptions())) {
            JavaCore.setOptions(options);
        }
        return List.of();
    }
}
