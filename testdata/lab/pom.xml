<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dumpsleuth</groupId>
  <artifactId>lab</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>Programs that hang on purpose. lab.py runs them.</description>

  <modules>
    <module>commons-pool</module>
    <module>dubbo</module>
    <module>http</module>
    <module>jdbc</module>
    <module>jdk</module>
    <module>jedis</module>
    <module>mongodb</module>
    <module>service</module>
    <module>service-webflux</module>
    <module>other-pools</module>
    <module>spring-boot</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>21</maven.compiler.release>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.13.0</version>
          <configuration>
            <!-- Shared as source, because each scenario is compiled by the JDK that runs it. -->
            <compileSourceRoots>
              <root>${project.basedir}/src/main/java</root>
              <root>${project.basedir}/../support/src/main/java</root>
            </compileSourceRoots>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
