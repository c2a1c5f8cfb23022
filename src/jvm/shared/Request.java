package javalspmcp;

import java.io.File;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One line from the daemon, in the form of a URL's query. A name may repeat. */
final class Request {

    private final Map<String, List<String>> values = new HashMap<>();

    Request(String line) throws UnsupportedEncodingException {
        for (String pair : line.split("&")) {
            String[] sides = pair.split("=", 2);
            values.computeIfAbsent(sides[0], name -> new ArrayList<>()).add(URLDecoder.decode(sides[1], "UTF-8"));
        }
    }

    List<String> all(String name) {
        return values.getOrDefault(name, Collections.emptyList());
    }

    String one(String name) {
        return all(name).get(0);
    }

    List<File> files(String name) {
        return all(name).stream().map(File::new).collect(Collectors.toList());
    }
}
