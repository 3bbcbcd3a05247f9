<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dumpsleuth</groupId>
    <artifactId>lab</artifactId>
    <version>1</version>
  </parent>
  <artifactId>lab-http</artifactId>

  <properties>
    <httpclient4.version>4.5.14</httpclient4.version>
    <httpclient5.version>5.7</httpclient5.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.httpcomponents</groupId>
      <artifactId>httpclient</artifactId>
      <version>${httpclient4.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
      <version>${httpclient5.version}</version>
    </dependency>
  </dependencies>
</project>
