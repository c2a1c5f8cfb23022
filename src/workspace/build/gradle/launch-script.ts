/** A part of the init script: what a project's Test tasks would do, as GradleTest objects. */
export const testsScript = `
def runtimeOf = { project, files, configurationName ->
  def facts = [coordinates: [:], missing: [:]]
  [classPath: filesOf(project, files, configurationName, facts), missing: facts.missing]
}
def rewritesResources = { project, set ->
  def task = project.tasks.findByName(set.processResourcesTaskName)
  attempt { task.rootSpec.hasCustomActions() || !set.resources.files.containsAll(task.source.files) }
}
def describeTest = { project, test ->
  def set = attempt { project.sourceSets.find { test.testClassesDirs.files.containsAll(it.output.classesDirs.files) } }
  def options = test.options
  def read = { ...names -> names.findResult { name -> attempt { options."$name"*.toString() } } }
  def provided = (attempt { test.jvmArgumentProviders } ?: []).findAll { !it.class.name.contains('Jacoco') }
  def isUsual = { it instanceof AbstractCompile || it instanceof Jar || it instanceof ProcessResources || it instanceof Test || !it.actions }
  pruned(runtimeOf(project, test.classpath, set?.runtimeClasspathConfigurationName) + [
    name: test.name,
    path: attempt { test.identityPath.toString() } ?: test.path,
    isEnabled: test.enabled,
    classFolders: attempt { test.testClassesDirs.files*.path } ?: [],
    framework: options.class.name,
    executable: attempt { test.javaLauncher.get().executablePath.asFile.path } ?: attempt { test.executable },
    workingDir: test.workingDir.path,
    jvmArgs: ((test.jvmArgs ?: []) + provided.collectMany { each -> attempt { each.asArguments() as List } ?: [] } +
      test.systemProperties.collect { name, value -> value == null ? "-D$name" : "-D$name=$value" } +
      (test.minHeapSize ? ["-Xms$test.minHeapSize"] : []) + ["-Xmx" + (test.maxHeapSize ?: '512m')] +
      (test.defaultCharacterEncoding ? ["-Dfile.encoding=$test.defaultCharacterEncoding"] : []) +
      (test.enableAssertions ? ['-ea'] : []))*.toString(),
    env: test.environment.collectEntries { name, value -> [name, value.toString()] }.findAll { System.getenv(it.key) != it.value },
    includes: test.includes as List,
    excludes: test.excludes as List,
    includePatterns: attempt { test.filter.includePatterns as List },
    excludePatterns: attempt { test.filter.excludePatterns as List },
    tags: read('includeTags', 'includeCategories', 'includeGroups'),
    excludedTags: read('excludeTags', 'excludeCategories', 'excludeGroups'),
    engines: read('includeEngines'),
    excludedEngines: read('excludeEngines'),
    forkEvery: test.forkEvery,
    timeoutSeconds: attempt { test.timeout.get().seconds },
    needs: needsOf(test).findAll { !isUsual(it) }*.path,
    // JaCoCo's plugin adds an action of its own.
    hasActions: test.actions.size() > (test.extensions.findByName('jacoco') ? 2 : 1),
    testNg: ['suiteXmlFiles', 'listeners', 'parallel'].findAll { name -> attempt { options."$name" } },
  ])
}
`;

/** An init script of its own, which resolves the jars in JAVA_LSP_FETCH through the projects' repositories. */
export const fetchScript = `
def facts = [path: ':', coordinates: [:], missing: [:]]
rootProject { root ->
  root.allprojects { project ->
    def task = project.tasks.create('javaLspFetch')
    task.dependsOn { project.subprojects.collect { it.path + ':javaLspFetch' } }
    task.doLast {
      System.getenv('JAVA_LSP_FETCH').split(' ').findAll { !facts.coordinates.containsValue(it) }.each { wanted ->
        try {
          facts.coordinates[project.configurations.detachedConfiguration(project.dependencies.create(wanted + '@jar')).singleFile.path] = wanted
          facts.missing.remove(wanted)
        } catch (Throwable error) {
          while (error.cause) error = error.cause
          facts.missing[wanted] = error.message
        }
      }
      if (project == root) new File(System.getenv('JAVA_LSP_MODEL'), 'root').setText(groovy.json.JsonOutput.toJson(facts), 'UTF-8')
    }
  }
}
`;
