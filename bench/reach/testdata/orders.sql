-- A few thousand orders, with joins, grouping, windows, updates and a rollback.
CREATE TABLE customer(id INT PRIMARY KEY, name VARCHAR(40), region INT);
CREATE TABLE purchase(id INT PRIMARY KEY, customer INT REFERENCES customer, amount DECIMAL(12, 2), placed DATE, note VARCHAR(80));
CREATE INDEX by_date ON purchase(placed);
INSERT INTO customer SELECT x, 'customer ' || x, MOD(x * 7, 13) FROM SYSTEM_RANGE(1, 2000);
INSERT INTO purchase SELECT x, MOD(x * 31, 2000) + 1, MOD(x * 997, 50000) / 100.0, DATEADD(DAY, MOD(x * 17, 700), DATE '2020-01-01'), REPEAT(CHAR(97 + MOD(x, 26)), MOD(x, 9)) FROM SYSTEM_RANGE(1, 20000);
SELECT region, COUNT(*), SUM(amount), MAX(placed) FROM purchase JOIN customer ON customer.id = purchase.customer GROUP BY region ORDER BY region;
SELECT name, total FROM (SELECT customer, SUM(amount) total, RANK() OVER (ORDER BY SUM(amount) DESC, customer) place FROM purchase GROUP BY customer) JOIN customer ON id = customer WHERE place <= 5 ORDER BY place;
SET AUTOCOMMIT OFF;
UPDATE purchase SET amount = amount * 2 WHERE note LIKE '%e%' OR EXTRACT(MONTH FROM placed) = 3;
DELETE FROM purchase WHERE customer IN (SELECT id FROM customer WHERE region = 4);
SELECT COUNT(DISTINCT note), SUM(amount), MEDIAN(amount) FROM purchase;
ROLLBACK;
SELECT COUNT(*), SUM(amount) FROM purchase WHERE placed BETWEEN DATE '2020-06-01' AND DATE '2020-12-31';
