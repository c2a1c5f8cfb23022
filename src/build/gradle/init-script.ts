/**
 * Gives every project two tasks. One runs what the compile tasks need first, as far as that needs no compiled Java. The
 * other writes what each compile task would give javac, as a ReportedProject. It keeps to API that Gradle 4 to 9 share.
 */
export const initScript = `
import groovy.json.JsonOutput

def output = new File(System.getenv('JAVA_LSP_MODEL'))
def installed = System.getenv('JAVA_LSP_JDKS').split(',').collect { it as int }
def attempt = { Closure read -> try { read() } catch (Exception ignored) { null } }
def rootCause = { Throwable error -> while (error.cause) error = error.cause; error.message ?: error.toString() }
def pruned = { Map map -> map.findAll { it.value != null } }
// What the closure reads does not become an input of the model.
def recorder = attempt { Class.forName('javalspmcp.ReadProbe', true, null) }
def unrecorded = { Closure look -> recorder?.pause(true); try { look() } finally { recorder?.pause(false) } }

def known = [:].asSynchronized()
def needsOf = { task ->
  if (!known.containsKey(task)) known[task] = attempt { task.taskDependencies.getDependencies(task) } ?: []
  known[task]
}
def needsJavac = { task ->
  def seen = [task] as Set
  for (def open = [task]; open; ) {
    def next = open.remove(0)
    if (next instanceof JavaCompile) return true
    open.addAll(needsOf(next).findAll { seen.add(it) })
  }
  false
}
def compilesOf = { project -> project.tasks.withType(JavaCompile).toList().findAll { it.enabled } }
def isGenerator = { task ->
  task.enabled && task.actions && !(task instanceof JavaCompile || task instanceof Jar || task instanceof ProcessResources)
}
def generatorsOf = { project ->
  // With a dependency missing, Gradle cannot tell all that a compile task needs, but still what its sources do.
  def needs = { compile -> needsOf(compile) ?: attempt { compile.source.buildDependencies.getDependencies(compile) } ?: [] }
  compilesOf(project).collectMany { needs(it) as List }.unique().findAll { it.project == project && isGenerator(it) }
}

def filesOf = { project, collection, configurationName, Map facts ->
  def whole = attempt { collection.files*.path }
  def configuration = configurationName ? project.configurations.findByName(configurationName) : null
  def artifacts = attempt { configuration.incoming.artifactView { it.lenient(true) }.artifacts }
  attempt { artifacts.artifacts.each { facts.coordinates[it.file.path] = it.id.componentIdentifier.displayName } }
  if (whole != null || artifacts == null) return whole ?: []
  def unresolved = attempt { configuration.incoming.resolutionResult.allDependencies.findAll { it.hasProperty('failure') } }
  if (unresolved) unresolved.each { facts.missing[it.attempted.displayName] = rootCause(it.failure) }
  else artifacts.failures.each { facts.missing[it.message.readLines()[0]] = rootCause(it) }
  def main = attempt { project.sourceSets.main }
  def own = main && configurationName != main.compileClasspathConfigurationName && configurationName.endsWith('Classpath')
  (own ? main.output.files*.path : []) + artifacts.artifacts*.file*.path
}

def argumentsOf = { project, compile, set, Map facts ->
  def options = compile.options
  def given = (attempt { options.allCompilerArgs } ?: attempt { options.compilerArgs } ?: [])*.toString()
  def release = attempt { options.release.orNull }
  def args = given.any { it.startsWith('--release') } ? [] : release ? ['--release', release.toString()] :
    (attempt { ['-source', compile.sourceCompatibility.toString(), '-target', compile.targetCompatibility.toString()] } ?: [])
  if (options.encoding) args += ['-encoding', options.encoding]
  if (!options.warnings) args += '-nowarn'
  if (options.deprecation) args += '-deprecation'
  if (options.debug) args += '-g'
  attempt { if (options.bootstrapClasspath) args += ['-bootclasspath', options.bootstrapClasspath.asPath] }
  def processors = attempt { options.annotationProcessorPath }
  def processorPath = processors == null ? [] : filesOf(project, processors, set?.getTaskName(null, 'annotationProcessor'), facts)
  def classPath = filesOf(project, compile.classpath, set?.compileClasspathConfigurationName, facts)
  args + ['-classpath', classPath.join(File.pathSeparator), '-processorpath', processorPath.join(File.pathSeparator)] + given
}

def describe = { project, compile, toolchain, Map facts ->
  def set = (project.extensions.findByName('sourceSets') ?: attempt { project.sourceSets } ?: []).find { it.compileJavaTaskName == compile.name }
  def name = set?.name ?: compile.name
  def roots = (set ? set.java.srcDirs*.path : []) as LinkedHashSet
  def taken = [] as Set
  def left = []
  def findSources = {
    attempt {
      compile.source.visit {
        if (it.directory || !it.name.endsWith('.java')) return
        taken << it.file
        if (!roots.any { root -> it.file.path.startsWith(root + File.separator) }) roots << it.file.path[0..-(it.path.length() + 2)]
      }
    }
    // A filter may be a closure, so the files that it leaves out are listed.
    roots.each { root -> project.fileTree(root).visit { if (it.name.endsWith('.java') && !taken.contains(it.file)) left << it.path } }
  }
  // Unless there is such a filter, the roots and patterns also tell what becomes of a new source.
  def filters = [attempt { compile.patternSet }, set?.java, set?.java?.filter]
  if (set && !filters.any { filter -> attempt { filter.includeSpecs || filter.excludeSpecs } || attempt { filter.patterns.includeSpecs || filter.patterns.excludeSpecs } }) unrecorded(findSources)
  else findSources()
  def folder = (attempt { compile.destinationDirectory.get().asFile } ?: compile.destinationDir).path
  def jars = project.tasks.withType(Jar).toList().findAll { jar -> needsOf(jar).any { it == compile || it.name == set?.classesTaskName && it.project == project } }
  pruned([
    name: name,
    test: name ==~ /(?i).*test.*|it|jmh|e2e/,
    roots: roots as List,
    including: (compile.includes ?: set?.java?.includes ?: []) as List,
    excluding: ((set?.java?.excludes ?: []) + compile.excludes + left) as List,
    resources: set ? set.resources.srcDirs*.path : [],
    arguments: argumentsOf(project, compile, set, facts),
    executable: attempt { compile.options.fork ? compile.options.forkOptions.executable : null } ?:
      attempt { compile.javaCompiler.get().executablePath.asFile.path },
    toolchain: toolchain,
    output: folder,
    products: jars.collect { jar -> attempt { jar.archiveFile.get().asFile.path } ?: attempt { jar.archivePath.path } }.findAll(),
    foreignOutputs: (attempt { set.output.classesDirs*.path } ?: []) - folder,
    generatedSources: attempt { compile.options.generatedSourceOutputDirectory.get().asFile.path },
    avoidsModulePath: !attempt { compile.modularity.inferModulePath.get() },
    resourcesOutput: set?.output?.resourcesDir?.path,
  ])
}
def stepsOf = { task -> attempt { task.stepsInternalRoundtrip.steps } ?: task.steps }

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
  def (generate, model) = ['javaLspGenerate', 'javaLspModel'].collect { name ->
    def task = project.tasks.create(name)
    task.dependsOn { project.subprojects.collect { it.path + ':' + name } }
    if (project == project.rootProject) {
      // Included builds may include each other, so each is asked once.
      task.dependsOn {
        def outer = []
        for (def build = project.gradle; build; build = build.parent) outer << build.rootProject.projectDir
        project.gradle.includedBuilds.findAll { !outer.contains(it.projectDir) }.collect { it.task(':' + name) }
      }
    }
    task
  }
  def runnable = { generatorsOf(project).findAll { !needsJavac(it) } }
  generate.dependsOn(runnable)
  model.mustRunAfter(runnable)
  model.doLast {
    def facts = [coordinates: [:], missing: [:], failed: [:], hasGenerators: !generatorsOf(project).empty]
    def isAndroid = project.extensions.findByName('android') != null
    generatorsOf(project).each { task ->
      // Gradle itself may look for a missing input with native code, which is not recorded.
      if (task.state.executed) attempt { task.inputs.files.files.each { it.exists() } }
      if (task.state.failure) facts.failed[task.path] = rootCause(task.state.failure)
      else if (needsJavac(task)) {
        if (!attempt { task.inputs.hasSourceFiles && task.inputs.sourceFiles.empty }) facts.failed[task.path] = 'it needs compiled Java, so it is not run'
      } else if (!task.state.executed) facts.failed[task.path] = 'a task that it needs failed'
    }
    def sets = isAndroid ? [] : compilesOf(project).collect { describe(project, it, toolchain, facts) }
    def report = pruned(facts + [
      name: project.name,
      path: attempt { project.identityPath.toString() } ?: project.path,
      folder: project.projectDir.path,
      buildFile: project.buildFile.path,
      buildDir: project.layout.buildDirectory.get().asFile.path,
      moduleName: attempt { project.tasks.getByName('jar').manifest.attributes['Automatic-Module-Name']?.toString() },
      formatPlugins: project.tasks.names.findAll { it ==~ /(?i).*format.*|spotlessJava/ }.collect { id ->
        [id: id, settings: id == 'spotlessJava' ? attempt { stepsOf(project.tasks.getByName(id))*.name.join(' ') } ?: '' : '']
      },
      unread: isAndroid ? 'it is an Android project' : null,
      sets: sets.sort { it.name == 'main' ? 0 : it.name == 'test' ? 1 : 2 },
    ])
    def name = project == project.rootProject && !project.gradle.parent ? 'root' : UUID.randomUUID().toString()
    new File(output, name).setText(JsonOutput.toJson(report), 'UTF-8')
  }
}
`;
