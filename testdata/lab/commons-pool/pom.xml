<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dumpsleuth</groupId>
    <artifactId>lab</artifactId>
    <version>1</version>
  </parent>
  <artifactId>lab-commons-pool</artifactId>

  <properties>
    <pool2.version>2.13.1</pool2.version>
    <pool.version>1.6</pool.version>
    <lettuce.version>7.9.0.RELEASE</lettuce.version>
    <spring-data-redis.version>3.5.4</spring-data-redis.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-pool2</artifactId>
      <version>${pool2.version}</version>
    </dependency>
    <dependency>
      <groupId>commons-pool</groupId>
      <artifactId>commons-pool</artifactId>
      <version>${pool.version}</version>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>${lettuce.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.data</groupId>
      <artifactId>spring-data-redis</artifactId>
      <version>${spring-data-redis.version}</version>
    </dependency>
  </dependencies>
</project>
