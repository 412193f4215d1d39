package example;

import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2Value;

import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

import java.util.List;
import java.util.stream.LongStream;

/** Factors the numbers up to a million on a cluster. The arguments are the jars to ship. */
public final class Main {
    private Main() {}

    public static void main(String[] jars) {
        SparkConf configuration = new SparkConf().setAppName("factors").setJars(jars);
        try (JavaSparkContext spark = new JavaSparkContext(configuration)) {
            List<Long> numbers = LongStream.rangeClosed(1, 1_000_000).boxed().toList();
            // Each executor loads the native library, and compiles the function, on its first call.
            JavaRDD<Acl2Value> factors =
                    spark.parallelize(numbers, 40)
                            .map(n -> Factors.ACL2.factorize(Acl2Integer.make(n)));

            System.out.println(
                    "primes: " + factors.filter(list -> list.toList().size() == 1).count());
            // ACL2 values are Serializable and Comparable, so Spark can sort them and send them
            // here.
            for (Acl2Value greatest : factors.filter(list -> list.toList().size() == 3).top(2)) {
                System.out.println(Factors.ACL2.multiply_all(greatest) + " = " + greatest.toLisp());
            }
            List<Long> processes =
                    factors.map(list -> ProcessHandle.current().pid()).distinct().collect();
            boolean onDriver = processes.contains(ProcessHandle.current().pid());
            System.out.println(
                    "processes: " + processes.size() + ", the driver among them: " + onDriver);
        }
    }
}
