package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Keeps Kotlin's compiler warm, and reads the class files of other languages. It runs on any JDK from 8 on. */
public final class Languages {

    private Languages() {}

    public static void main(String[] args) throws IOException {
        Resident.serve(Languages::answer);
    }

    private static Object answer(Request request) throws Exception {
        if (request.one("do").equals("kotlin")) {
            return KotlinCompiler.of(request.files("jar")).compile(request);
        }
        List<Json> classes = new ArrayList<>();
        for (File file : request.files("file")) {
            classes.add(new ClassFacts(Files.readAllBytes(file.toPath())).data());
        }
        return new Json().with("classes", classes);
    }
}
