/**
 * Gives every project a task that writes what its compiler is given into one JSON file, without compiling anything.
 * It keeps to API that Gradle 4 to 9 share.
 */
export const initScript = `
import groovy.json.JsonOutput

def output = new File(System.getenv('JAVA_LSP_MODEL'))
def installed = System.getenv('JAVA_LSP_JDKS').split(',').collect { it as int }
def attempt = { Closure read -> try { read() } catch (Exception ignored) { null } }
def rootCause = { Throwable error -> while (error.cause) error = error.cause; error.message ?: error.toString() }

def filesOf = { project, collection, configurationName, Map missing ->
  def whole = attempt { collection.files*.path }
  def configuration = project.configurations.findByName(configurationName)
  if (whole != null || configuration == null) return whole ?: []
  def artifacts = configuration.incoming.artifactView { it.lenient(true) }.artifacts
  def files = artifacts.artifacts*.file*.path
  def unresolved = attempt { configuration.incoming.resolutionResult.allDependencies.findAll { it.hasProperty('failure') } }
  if (unresolved) unresolved.each { missing[it.attempted.displayName] = rootCause(it.failure) }
  else artifacts.failures.each { missing[it.message.readLines()[0]] = rootCause(it) }
  files
}

allprojects { project ->
  def toolchain = null
  project.afterEvaluate {
    // A toolchain that is not installed would fail the whole build, and reading the model needs none.
    attempt {
      def version = project.extensions.getByName('java').toolchain.languageVersion
      toolchain = version.get().asInt()
      if (!installed.contains(toolchain)) {
        version.set(JavaLanguageVersion.of(installed.findAll { it > toolchain }.min() ?: installed.max()))
      }
    }
  }
  def task = project.tasks.create('javaLspModel')
  task.dependsOn { project.subprojects.collect { it.path + ':javaLspModel' } }
  if (project == project.rootProject) {
    // Included builds may include each other, so each is asked once.
    task.dependsOn {
      def outer = []
      for (def build = project.gradle; build; build = build.parent) outer << build.rootProject.projectDir
      project.gradle.includedBuilds.findAll { !outer.contains(it.projectDir) }.collect { it.task(':javaLspModel') }
    }
  }
  task.doLast {
    def missing = [:]
    def sets = (project.extensions.findByName('sourceSets') ?: attempt { project.sourceSets } ?: []).collect { set ->
      def compile = project.tasks.findByName(set.compileJavaTaskName)
      def args = attempt { compile.options.allCompilerArgs } ?: attempt { compile.options.compilerArgs } ?: []
      def processorPath = args.contains('-proc:none') ? null : attempt { compile.options.annotationProcessorPath }
      [
        name: set.name,
        folders: set.java.srcDirs*.path,
        including: set.java.includes as List,
        excluding: set.java.excludes as List,
        encoding: attempt { compile.options.encoding },
        release: attempt { compile.options.release.orNull },
        source: attempt { compile.sourceCompatibility },
        args: args*.toString(),
        classpath: filesOf(project, set.compileClasspath, set.compileClasspathConfigurationName, missing),
        processors: processorPath == null ? [] : filesOf(project, processorPath, set.getTaskName(null, 'annotationProcessor'), missing),
      ]
    }
    def model = [
      name: project.name,
      path: attempt { project.identityPath.toString() } ?: project.path,
      folder: project.projectDir.path,
      buildDir: project.layout.buildDirectory.get().asFile.path,
      android: project.extensions.findByName('android') != null,
      toolchain: toolchain,
      sets: sets,
      missing: missing,
    ]
    new File(output, UUID.randomUUID().toString()).setText(JsonOutput.toJson(model), 'UTF-8')
  }
}
`;

export interface GradleSourceSet {
  name: string;
  folders: string[];
  including: string[];
  excluding: string[];
  encoding: string | null;
  release: number | null;
  source: string | null;
  args: string[];
  classpath: string[];
  processors: string[];
}

/** What the task writes. Paths are absolute, in the mirror or in Gradle's caches. */
export interface GradleProject {
  name: string;
  path: string;
  folder: string;
  buildDir: string;
  android: boolean;
  toolchain: number | null;
  sets: GradleSourceSet[];
  /** Dependencies that could not be resolved, each with the reason. */
  missing: Record<string, string>;
}
