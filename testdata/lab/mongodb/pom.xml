<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dumpsleuth</groupId>
    <artifactId>lab</artifactId>
    <version>1</version>
  </parent>
  <artifactId>lab-mongodb</artifactId>

  <properties>
    <mongodb.version>5.17.0</mongodb.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.mongodb</groupId>
      <artifactId>mongodb-driver-sync</artifactId>
      <version>${mongodb.version}</version>
    </dependency>
  </dependencies>
</project>
