<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dumpsleuth</groupId>
    <artifactId>lab</artifactId>
    <version>1</version>
  </parent>
  <artifactId>lab-other-pools</artifactId>

  <properties>
    <agroal.version>2.5</agroal.version>
    <vibur.version>25.0</vibur.version>
    <stormpot.version>3.2</stormpot.version>
    <mybatis.version>3.5.16</mybatis.version>
    <h2.version>2.2.224</h2.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.agroal</groupId>
      <artifactId>agroal-pool</artifactId>
      <version>${agroal.version}</version>
    </dependency>
    <dependency>
      <groupId>org.vibur</groupId>
      <artifactId>vibur-dbcp</artifactId>
      <version>${vibur.version}</version>
    </dependency>
    <dependency>
      <groupId>com.github.chrisvest</groupId>
      <artifactId>stormpot</artifactId>
      <version>${stormpot.version}</version>
    </dependency>
    <dependency>
      <groupId>org.mybatis</groupId>
      <artifactId>mybatis</artifactId>
      <version>${mybatis.version}</version>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>${h2.version}</version>
    </dependency>
  </dependencies>
</project>
