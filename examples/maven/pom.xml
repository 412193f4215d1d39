<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>check-digits</artifactId>
  <version>1.0</version>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <generated>${project.build.directory}/generated-sources/acl2</generated>
  </properties>

  <dependencies>
    <dependency>
      <groupId>atj</groupId>
      <artifactId>aij</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.7.0</version>
        <executions>
          <execution>
            <id>generate-from-acl2</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>atj</executable>
              <!-- The plugin creates this folder, and adds it to the sources. -->
              <workingDirectory>${generated}</workingDirectory>
              <sourceRoot>${generated}</sourceRoot>
              <arguments>
                <argument>gen</argument>
                <argument>${project.basedir}/src/main/acl2/check-digit.lisp</argument>
                <argument>--java-package=example</argument>
                <argument>--java-class=CheckDigit</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>run</id>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <arguments>
                <argument>--enable-native-access=ALL-UNNAMED</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>example.Main</argument>
                <argument>030640615</argument>
                <argument>080442957</argument>
                <argument>12-4</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
