<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>benchmarks</groupId>
  <artifactId>{{ build.name }}</artifactId>
  <version>1-SNAPSHOT</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.source>${java.specification.version}</maven.compiler.source>
    <maven.compiler.target>${java.specification.version}</maven.compiler.target>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <projectIsBuilt>false</projectIsBuilt>
  </properties>

  <!-- These are exactly the libraries of the tests, so none may bring others along. -->
  <dependencies>
{%- for (_, library) in build.libraries %}
    <dependency>
      <groupId>{{ library.group }}</groupId>
      <artifactId>{{ library.artifact }}</artifactId>
      <version>{{ library.version }}</version>
{%- if let Some(classifier) = library.classifier %}
      <classifier>{{ classifier }}</classifier>
{%- endif %}
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
{%- endfor %}
{%- for jar in build.own_jars %}
    <dependency>
      <groupId>benchmarks</groupId>
      <artifactId>project-jar-{{ loop.index }}</artifactId>
      <version>1</version>
      <scope>system</scope>
      <systemPath>${project.basedir}/{{ jar }}</systemPath>
    </dependency>
{%- endfor %}
  </dependencies>

  <build>
    <finalName>benchmarks</finalName>
    <!-- The project's classes are copied beside the benchmarks. A later folder overwrites an earlier one. -->
    <resources>
{%- for folder in build.class_folders.iter().rev() %}
      <resource>
        <directory>{{ folder }}</directory>
        <excludes>
          <exclude>module-info.class</exclude>
          <exclude>META-INF/BenchmarkList</exclude>
          <exclude>META-INF/CompilerHints</exclude>
        </excludes>
      </resource>
{%- endfor %}
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.4.0</version>
        <executions>
          <execution>
            <!-- A class that the project has deleted must not stay in the copy. -->
            <id>forget-the-last-copy</id>
            <phase>initialize</phase>
            <goals><goal>clean</goal></goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <id>build-the-project</id>
            <phase>generate-resources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <skip>${projectIsBuilt}</skip>
              <executable>${maven.home}/bin/mvn</executable>
              <workingDirectory>${project.basedir}/{{ build.root }}</workingDirectory>
              <arguments>
                <argument>--batch-mode</argument>
                <argument>--quiet</argument>
                <argument>-Dmaven.repo.local=${settings.localRepository}</argument>
                <argument>--projects={{ build.module_in_project }}</argument>
                <argument>--also-make</argument>
                <argument>process-test-classes</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
        <configuration>
          <overwrite>true</overwrite>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
{%- if !build.module.preview_options().is_empty() %}
          <enablePreview>true</enablePreview>
{%- endif %}
          <annotationProcessorPaths>
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>{{ build.jmh_version }}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <prependGroupId>true</prependGroupId>
              <includeScope>runtime</includeScope>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <!-- The jar points to the classes, since tests often open their resources as files. -->
          <excludes><exclude>**</exclude></excludes>
          <archive>
            <manifest>
              <mainClass>org.openjdk.jmh.Main</mainClass>
              <addClasspath>true</addClasspath>
              <classpathLayoutType>custom</classpathLayoutType>
              <customClasspathLayout>lib/$${artifact.groupId}.$${artifact.artifactId}-$${artifact.baseVersion}$${dashClassifier?}.jar</customClasspathLayout>
            </manifest>
            <manifestEntries>
              <Class-Path>{{ build.manifest_class_path() }}</Class-Path>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
